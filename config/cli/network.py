"""Finds the addresses to serve on."""

import ipaddress
import socket

import ifaddr

from config.cli.output import fail

_FIRST_PORT = 8000
_PORTS_TO_TRY = 20
_VIRTUAL_ADAPTERS = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vbox",
    "virtualbox",
    "hyper-v",
    "utun",
    "tun",
)


def listen(host: str, port: int | None) -> socket.socket:
    """Without a chosen port, takes the first free one from 8000."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in range(_FIRST_PORT, _FIRST_PORT + _PORTS_TO_TRY) if port is None else [port]:
        try:
            listener = socket.create_server((host, candidate), family=family, backlog=2048)
        except OSError as error:
            cause = str(error.strerror).partition(" (")[0]
        else:
            # Accepted sockets inherit this. Without it each response waits 40 ms for an ACK.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    fail(f"Cannot listen on {host}, port {candidate}: {cause}. Choose another with --port.")


def lan_addresses() -> list[str]:
    """Likeliest first. Read from the interfaces, since a venue may have no route to dial out on."""
    found = []
    for adapter in ifaddr.get_adapters():
        is_virtual = adapter.nice_name.lower().startswith(_VIRTUAL_ADAPTERS)
        for ip in adapter.ips:
            if isinstance(ip.ip, str) and not (address := ipaddress.ip_address(ip.ip)).is_loopback:
                found.append(((is_virtual, address.is_link_local, not address.is_private), ip.ip))
    return [address for _, address in sorted(found)]
