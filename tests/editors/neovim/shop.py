"""The small project that the tests and the screenshot work in."""

CART = '''\
from dataclasses import dataclass, field

from tax import vat_for


@dataclass
class Cart:
    country: str
    prices: list[int] = field(default_factory=list)

    def total(self) -> int:
        """The amount to charge, tax included."""
        net = sum(self.prices)
        return net + vat_for(self.country, net)

    def clear(self) -> None:
        self.prices.clear()
'''
TAX = """\
RATES = {"de": 19, "fr": 20}


def vat_for(country: str, net: int) -> int:
    return net * RATES[country] // 100
"""
CHECKOUT = """\
from cart import Cart


def receipt(cart: Cart) -> str:
    icon = "🧭🧭"; amount = cart.total()
    return f"{icon} {amount}"
"""
FILES = {"cart.py": CART, "tax.py": TAX, "checkout.py": CHECKOUT}
