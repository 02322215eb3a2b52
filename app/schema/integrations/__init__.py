"""The types that partners and admins connect other systems with."""
