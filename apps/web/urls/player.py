"""A player's own pages, under their private link, /p/TOKEN/."""

from django.urls import path

from apps.web.aids import counter
from apps.web.decks import own
from apps.web.judge import calling
from apps.web.player import objecting, own_page
from apps.web.privacy import views as privacy
from apps.web.prizes import views as prizes
from apps.web.publisher import complaints
from apps.web.sides import views as sides

urlpatterns = [
    path("", own_page.page, name="own-page"),
    path("why/", own_page.why),
    path("report/", own_page.report),
    path("objections/", objecting.page),
    path("answer/", objecting.answer),
    path("ask-to-drop/", objecting.ask_to_drop),
    path("cancel/", own_page.cancel),
    path("drop/", own_page.drop),
    path("come-back/", own_page.come_back),
    path("push/", own_page.subscribe),
    path("keep/", own_page.keep),
    path("manifest.json", own_page.manifest),
    path("counter/", counter.own_counter),
    path("deck/", own.own_list),
    path("deck/edit/", own.edit),
    path("deck/consent/", own.consent),
    path("deck/sheet/", own.sheet),
    path("decks/", own.others),
    path("call/", calling.call),
    path("call/withdraw/", calling.withdraw),
    path("call/appeal/", calling.appeal),
    path("data/", privacy.own_data),
    path("data.json", privacy.own_copy),
    path("prizes/", prizes.own_prizes),
    path("complaint/", complaints.complain),
    path("side/", sides.choose_side),
]
