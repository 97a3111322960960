const docs = document.getElementById("docs");

window.SwaggerUIBundle({
  domNode: docs,
  url: docs.dataset.schema,
  // A long list is drawn only where it is in view, so the browser's own search cannot find an operation.
  docExpansion: "none",
  filter: true,
  validatorUrl: null, // the default calls out to the internet
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = docs.dataset.csrf;
    return request;
  },
});
