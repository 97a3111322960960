"""The list of pools and formats, a pool with its search, and the form for one card."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import urlencode
from django.utils.translation import gettext
from django.views.decorators.http import require_POST, require_safe

from apps.cards import services
from apps.cards.access import CardLibrary
from apps.cards.models import CardPool
from apps.cards.selectors import card_in, search_cards, with_sizes
from apps.decklists import format_edits
from apps.rules.profiles import PROFILES
from apps.web.cards.access import card_library_view
from apps.web.cards.forms import CardForm, NewPoolForm, PoolForm
from apps.web.cards.text import show
from apps.web.writes import caller_of, showing_refusal_in

_CARDS_A_PAGE = 50


@card_library_view
@require_safe
def index(request: HttpRequest, library: CardLibrary) -> HttpResponse:
    pools, formats = list(with_sizes(library.pools())), list(library.formats())
    games = [
        {
            "profile": profile,
            "pools": [(pool, library.owns(pool)) for pool in pools if pool.game == key],
            "formats": [(one, library.owns(one)) for one in formats if one.game == key],
        }
        for key, profile in PROFILES.items()
    ]
    return render(request, "cards/index.html", {"games": games})


@card_library_view
def new_pool(request: HttpRequest, library: CardLibrary) -> HttpResponse:
    form = NewPoolForm(request.POST or None, initial={"game": request.GET.get("game")})
    form.ask_whose(library)
    if form.is_valid():
        with showing_refusal_in(form):
            given = form.cleaned_data
            owner = library.owner(given.get("organization"))
            receipt = services.create_pool(caller_of(request), owner, game=given["game"], name=given["name"])
            return redirect("card-pool", receipt["pool"])
    return render(request, "cards/new_pool.html", {"form": form})


@card_library_view
@require_safe
def pool_page(request: HttpRequest, library: CardLibrary, pool_id: int) -> HttpResponse:
    pool, query = library.get(CardPool, pool_id), request.GET.get("q", "")
    page = Paginator(search_cards(pool, query), _CARDS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "pool": pool,
        "is_own": library.owns(pool),
        "query": query,
        "page": page,
        "pager_query": urlencode({"q": query}) + "&",
        "cards": [show(row.as_card(), pool.profile.decks, row.pk) for row in page],
    }
    return render(request, "cards/pool.html", context)


@card_library_view
def pool_settings(request: HttpRequest, library: CardLibrary, pool_id: int) -> HttpResponse:
    pool = library.to_change(CardPool, pool_id)
    form = PoolForm(request.POST or None, initial={"name": pool.name, "is_offered": pool.voided_at is None})
    form.remember(pool.version)
    if form.is_valid():
        with showing_refusal_in(form):
            services.change_pool(caller_of(request), pool.organization, pool.pk, **form.cleaned_data)
            return redirect("card-pool", pool.pk)
    return render(request, "cards/pool_settings.html", {"pool": pool, "form": form})


@card_library_view
def card_page(
    request: HttpRequest, library: CardLibrary, pool_id: int, card_id: int | None = None
) -> HttpResponse:
    pool = library.to_change(CardPool, pool_id)
    rules, card = pool.profile.decks, None if card_id is None else card_in(pool, card_id)
    is_leader = card.is_leader if card else "leader" in request.GET and rules.leader is not None
    form = CardForm(request.POST or None, rules, card, is_leader)
    if form.is_valid():
        with showing_refusal_in(form):
            format_edits.save_card(caller_of(request), pool.organization, pool.pk, card_id, **form.values())
            messages.success(request, gettext("“%(name)s” is saved.") % {"name": form.cleaned_data["name"]})
            return redirect("card-pool", pool.pk)
    return render(request, "cards/card.html", {"pool": pool, "card": card, "form": form})


@card_library_view
@require_POST
def remove_card(request: HttpRequest, library: CardLibrary, pool_id: int, card_id: int) -> HttpResponse:
    pool = library.to_change(CardPool, pool_id)
    format_edits.remove_card(
        caller_of(request), pool.organization, pool.pk, card_id, request.POST.get("seen")
    )
    messages.success(request, gettext("The card is removed. To bring it back, enter or import it again."))
    return redirect("card-pool", pool.pk)
