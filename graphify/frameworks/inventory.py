"""Which frameworks a project uses: those that have rules, and well-known ones that have none."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection
from fnmatch import filter as matching
from typing import Any, NamedTuple

from graphify.frameworks import rules, signs
from graphify.model.facts import Key

#: Packages that make routes, tables, templates or jobs. One that gains rules drops out by itself.
_WELL_KNOWN = """
    pypi/aiohttp pypi/bottle pypi/cherrypy pypi/django-ninja pypi/dramatiq pypi/falcon
    pypi/flask-restful pypi/flask-restx pypi/graphene pypi/litestar pypi/mako pypi/mongoengine
    pypi/peewee pypi/pyramid pypi/rq pypi/sanic pypi/strawberry pypi/tornado pypi/tortoise
    npm/@adonisjs/core npm/@apollo/server npm/@hapi/hapi npm/@mikro-orm/core npm/@remix-run/node
    npm/@trpc/server npm/bullmq npm/drizzle-orm npm/ejs npm/elysia npm/ember-source npm/handlebars
    npm/knex npm/kysely npm/mongoose npm/pug npm/restify npm/sails
    maven/io.javalin* maven/io.micronaut* maven/io.vertx* maven/org.jooq* maven/play.mvc*
    maven/org.jetbrains.exposed* maven/retrofit2* maven/freemarker*
    composer/cakephp* composer/codeigniter* composer/doctrine* composer/slim* composer/yiisoft*
    gem/grape gem/haml gem/hanami gem/mongoid gem/roda gem/sequel gem/sinatra gem/slim
    go/entgo.io/ent* go/github.com/beego/* go/github.com/gofiber/fiber* go/github.com/gorilla/mux
    cargo/diesel cargo/poem cargo/rocket cargo/sea_orm cargo/warp
    nuget/Carter* nuget/FastEndpoints* nuget/Hangfire* nuget/MassTransit* nuget/Refit*
"""
#: A large framework has several files of rules, such as `django_urls` and `django_orm`.
_PART = re.compile(r"(?<!active)(?<!entity)[_-].*")


class Inventory(NamedTuple):
    #: The names of the frameworks whose rules applied.
    recognised: list[str]
    #: The packages of well-known frameworks that there are no rules for.
    without_rules: list[str]


def inventory(rows: Callable[[Key], tuple[Any, ...]], packages: Collection[str]) -> Inventory:
    """`rows` reads what files have published, and `packages` are the outside ones in the graph."""
    used = [
        rules.built_in(folder, name)[0]
        for folder in sorted(os.listdir(signs.HOME))
        for name in rows((signs.IN_USE, folder))
        if isinstance(name, str)
    ]
    known = {package for glob in _WELL_KNOWN.split() for package in matching(packages, glob)}
    return Inventory(
        sorted({_PART.sub("", each.name) for each in used if _is_imported(each, packages)}),
        sorted(package for package in known if not any(each.owns(package) for each in used)),
    )


def _is_imported(framework: rules.Framework, packages: Collection[str]) -> bool:
    """In Python a sign may be a word in a comment, while every real use has an import."""
    globs = [glob for glob in framework.packages if glob.startswith("pypi/")]
    return not globs or any(matching(packages, glob) for glob in globs)
