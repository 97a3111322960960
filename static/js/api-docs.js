const docs = document.getElementById("docs");

// Swagger UI leaves these parts outside any landmark, and goes from its title straight to third-level headings.
const within = (tag, attributes, heading) => (Original, { React }) => (props) =>
  React.createElement(tag, attributes, heading && React.createElement("h2", null, heading), React.createElement(Original, props));
const wrapComponents = {
  InfoContainer: within("section", { "aria-label": document.title }),
  AuthorizeBtnContainer: within("section", { "aria-label": docs.dataset.signIn }),
  FilterContainer: within("div", { role: "search" }),
  operations: within("div", null, docs.dataset.heading),
};

window.SwaggerUIBundle({
  domNode: docs,
  url: docs.dataset.schema,
  // A long list is drawn only where it is in view, so the browser's own search cannot find an operation.
  docExpansion: "none",
  filter: true,
  plugins: [() => ({ wrapComponents })],
  validatorUrl: null, // the default calls out to the internet
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = docs.dataset.csrf;
    return request;
  },
});
