"""The VKS, DKS and PKS pages and reports."""
