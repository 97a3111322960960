from django.urls import path

from apps.web.cards import formats, imports, pools
from apps.web.routes import Routes

routes = Routes(
    site=[
        path("cards/", pools.index, name="cards"),
        path("cards/pools/new/", pools.new_pool, name="new-card-pool"),
        path("cards/pools/<int:pool_id>/", pools.pool_page, name="card-pool"),
        path("cards/pools/<int:pool_id>/settings/", pools.pool_settings, name="card-pool-settings"),
        path("cards/pools/<int:pool_id>/cards/new/", pools.card_page, name="new-card"),
        path("cards/pools/<int:pool_id>/cards/<int:card_id>/", pools.card_page, name="card"),
        path("cards/pools/<int:pool_id>/cards/<int:card_id>/remove/", pools.remove_card, name="remove-card"),
        path("cards/pools/<int:pool_id>/import/", imports.upload, name="upload-cards"),
        path("cards/pools/<int:pool_id>/import/<int:upload_id>/", imports.preview, name="preview-cards"),
        path("cards/formats/new/<slug:game>/", formats.new_format, name="new-card-format"),
        path("cards/formats/<int:format_id>/", formats.format_page, name="card-format"),
        path("cards/formats/<int:format_id>/edit/", formats.edit_format, name="edit-card-format"),
        path("cards/try/<slug:game>/", formats.try_list, name="try-deck-list"),
    ]
)
