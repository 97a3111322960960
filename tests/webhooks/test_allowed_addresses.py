"""The guard, on parsed addresses alone: nothing here connects or asks a name server."""

import socket
from ipaddress import ip_address, ip_network

import pytest

from apps.infra.errors import Invalid
from apps.webhooks.allowed_addresses import PrivateAddress, Target, allowed_addresses, check_url

PRIVATE = """
    127.0.0.1 127.9.9.9 0.0.0.0 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.0.1 100.64.0.1
    192.0.0.100 198.18.0.1 192.0.2.1 224.0.0.1 240.0.0.1 255.255.255.255
    :: ::1 fe80::1 fc00::1 fd12::1 fec0::1 ff02::1 ff0e::1 2001:db8::1
    ::ffff:127.0.0.1 ::ffff:a00:1 ::127.0.0.1 ::ffff:0:a00:1 64:ff9b::a00:1 64:ff9b:1::1 2002:a00:1:: 2001::1
"""
SPELLINGS = """
    2130706433 0x7f000001 0x7F.1 0177.0.0.1 127.1 0 127.0.0.1. １２７。０。０。１ 012.1 localhost a.LOCALHOST.
"""
PUBLIC = ["93.184.216.34", "172.32.0.1", "2606:2800:220:1::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"]


@pytest.fixture(autouse=True)
def _no_network(monkeypatch, settings, resolve):
    settings.WEBHOOK_NETWORKS = []
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("connected"))


def url_of(host):
    return f"https://[{host}]/" if ":" in host else f"https://{host}/"


@pytest.mark.parametrize("host", PRIVATE.split() + SPELLINGS.split())
def test_a_private_address_is_refused_however_it_is_written(host):
    with pytest.raises(Invalid, match="TORIKUMI_WEBHOOK_ALLOW"):
        check_url(url_of(host))


@pytest.mark.parametrize("address", PRIVATE.split())
def test_a_name_that_leads_to_a_private_address_is_refused(resolve, address):
    resolve["bot.example"] = [address]
    with pytest.raises(PrivateAddress):
        allowed_addresses(Target.parse("https://bot.example/"))


@pytest.mark.parametrize("address", PUBLIC)
def test_of_a_names_addresses_only_the_public_ones_are_used(resolve, address):
    check_url(url_of(address))
    resolve["bot.example"] = ["10.0.0.1", address, "::1"]
    assert allowed_addresses(Target.parse("https://bot.example/")) == [ip_address(address)]


def test_the_owner_allows_just_the_networks_that_are_listed(settings):
    settings.WEBHOOK_NETWORKS = [ip_network("192.168.1.0/24"), ip_network("::1")]
    for host in ("192.168.1.7", "::ffff:192.168.1.7", "::1"):
        assert allowed_addresses(Target.parse(url_of(host))) == [ip_address(host)]
    for host in ("192.168.2.7", "127.0.0.1"):
        with pytest.raises(PrivateAddress):
            allowed_addresses(Target.parse(url_of(host)))


@pytest.mark.parametrize(
    "url",
    [
        *(
            "",
            "bot.example",
            "ftp://bot.example/",
            "https://",
            "https://a..b/",
            "https://[::1",
            "https://[v1.a]/",
        ),
        *("https://a:b@bot.example/", "https://bot.example\\@10.0.0.1/", "https://[fe80::1%25eth0]/"),
        *("https://bot.example:0/", "https://bot.example:99999/", "https://999.1.1.1/", "https://1.2.3.4.5/"),
        *("https://bot.example/a\r\nHost: b", "https://bot.example/a b", "https://bot.example/\ud800"),
        "https://bot.example/" + "a" * 1000,
    ],
    ids=lambda url: ascii(url[:40]),
)
def test_what_is_no_web_address_is_refused_beside_its_field(url):
    with pytest.raises(Invalid) as refusal:
        check_url(url)
    assert "url" in refusal.value.fields


def test_a_japanese_address_is_sent_in_ascii():
    assert Target.parse("https://例え.example/卓?a=%20#x") == (
        True,
        "xn--r8jz45g.example",
        443,
        "/%E5%8D%93?a=%20",
    )
