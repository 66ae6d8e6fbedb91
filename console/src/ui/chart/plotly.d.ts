declare module "plotly.js-cartesian-dist-min" {
  const Plotly: {
    react(on: HTMLElement, data: object[], layout: object, config: object): Promise<unknown>;
    purge(on: HTMLElement): void;
  };
  export default Plotly;
}
