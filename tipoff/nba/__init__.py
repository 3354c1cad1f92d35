"""The NBA's extra models, beside the default one."""
