"""The templates, a module for each topic. A module adds its templates by being here."""
