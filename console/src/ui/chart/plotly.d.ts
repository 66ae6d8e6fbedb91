declare module "plotly.js-cartesian-dist-min" {
  const Plotly: {
    newPlot(on: HTMLElement, data: object[], layout: object, config: object): Promise<unknown>;
    purge(on: HTMLElement): void;
  };
  export default Plotly;
}
