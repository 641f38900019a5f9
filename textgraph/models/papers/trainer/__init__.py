"""The one trainer that serves every torch network."""
