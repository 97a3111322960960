from apps.api.routes import Routes

routes = Routes()
