"""Terraform and other HCL, in which a folder is a module."""
