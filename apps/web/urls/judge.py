"""The judges' pages, under /e/SLUG/console/floor/."""

from django.urls import path

from apps.web.judge import at_table, concerns, floor, penalties

urlpatterns = [
    path("", floor.floor, name="floor"),
    path("bell/", floor.bell, name="floor-bell"),
    path("tables/<int:match_id>/", floor.table, name="floor-table"),
    path("claim/", at_table.claim, name="claim-call"),
    path("release/", at_table.release, name="release-call"),
    path("rule/", at_table.rule, name="rule"),
    path("appeal/", at_table.appeal, name="appeal"),
    path("appeal/decide/", at_table.decide_appeal, name="decide-appeal"),
    path("result/", at_table.result, name="floor-result"),
    path("concede/", at_table.concede, name="concede"),
    path("leave/", at_table.leave, name="approve-leave"),
    path("return/", at_table.come_back, name="record-return"),
    path("extend/", at_table.extend, name="extend"),
    path("extend/decide/", at_table.decide_extension, name="decide-extension"),
    path("overtime/", at_table.step_overtime, name="overtime"),
    path("person/", penalties.find_person, name="penalty"),
    path("person/offline/", penalties.people_offline, name="people-offline"),
    path("penalties/", penalties.penalties, name="penalties"),
    path("penalties/give/", penalties.give, name="give-penalty"),
    path("penalties/decide/", penalties.decide, name="decide-penalty"),
    path("penalties/rescind/", penalties.rescind, name="rescind-penalty"),
    path("penalties/serve/", penalties.serve, name="serve-loss"),
    path("penalties/waive/", penalties.waive, name="waive-loss"),
    path("watch/", concerns.watched, name="watch-list"),
    path("watch/change/", concerns.watch, name="watch"),
    path("removals/", concerns.remove, name="remove-from-venue"),
    path("zones/", concerns.edit_zones, name="zones"),
]
