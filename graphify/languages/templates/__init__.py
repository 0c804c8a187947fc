"""Templates. A reader finds what one uses, and `frameworks/template_uses.py` links that.

template      what every reader builds: the uses of values, templates, components and routes
expressions   the expressions of the engines that have a language of their own
pages         which engine an HTML file is written for
search        the template that a name stands for
rules         what a template's names hold, by what its views pass to it
angular, blade, erb, jinja, razor, thymeleaf   the readers
"""
