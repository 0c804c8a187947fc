"""R's own expression."""

#: (tag, name, package): `package::name`.
QUALIFIED = "r qualified"
