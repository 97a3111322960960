"""A page's form, as a browser would send it."""

from html.parser import HTMLParser


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self.by_id, self.open, self.select = [], {}, None, None

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name, value = attrs.get("name"), attrs.get("value") or ""
        if tag == "form":
            self.forms.append(self.by_id.setdefault(attrs.get("id") or len(self.forms), {}))
        elif tag == "input" and "form" in attrs:
            self.by_id.setdefault(attrs["form"], {})[name] = value
        elif tag == "input" and name and attrs.get("type") in ("checkbox", "radio"):
            self.forms[-1][name] = (value or "on") if "checked" in attrs else self.forms[-1].get(name)
        elif tag == "input" and name:
            self.forms[-1][name] = value
        elif tag == "textarea":
            self.open, self.forms[-1][name] = name, ""
        elif tag == "select":
            self.select = name
        elif tag == "option" and ("selected" in attrs or self.select not in self.forms[-1]):
            self.forms[-1][self.select] = value

    def handle_data(self, data):
        if self.open:
            self.forms[-1][self.open] += data.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        self.open = None


def forms_in(response):
    parser = _Fields()
    parser.feed(response.text)
    return parser.by_id


class OpenForm:
    """The form that has the field, or the id, `name`. A refused save leaves it as the answer shows it."""

    def __init__(self, client, path, name, action=None):
        self.client, self.name, self.action = client, name, action or path
        self._read(client.get(path))

    def _read(self, response):
        self.values = next(f for key, f in forms_in(response).items() if self.name in f or key == self.name)

    def send(self, **typed):
        sent = {name: value for name, value in (self.values | typed).items() if value is not None}
        response = self.client.post(self.action, sent)
        if response.status_code == 200:
            self._read(response)
        return response
