/** The content security policy lets in only the style sheets that carry this. */
export const styleNonce =
  document.querySelector<HTMLMetaElement>("meta[name=style-nonce]")?.nonce ?? "";

// The name under which a dialog's scroll lock looks for it.
Object.assign(globalThis, { __webpack_nonce__: styleNonce });
