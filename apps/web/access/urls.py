from apps.web.routes import Routes

routes = Routes()
