"""Routes whose controllers come and go, a file that is drawn in, and helpers."""

PATHS = ["config/routes.rb", "config/routes/more.rb", "app/controllers/a.rb", "spec/a_spec.rb"]


def parts(path, rng):
    word = rng.choice(["cats", "dogs"])
    if path == "config/routes.rb":
        drawn = rng.choice(["", "draw :more", "scope :v1 do\ndraw :more\nend"])
        return ["Rails.application.routes.draw do", f"resources :{word}", drawn, "end"]
    if path.startswith("config"):
        return [f"resources :{word}, only: :index"]
    if path.startswith("spec"):
        return [f"get '{rng.choice(['', '/v1'])}/{word}'", f"post {word}_path"]
    action = rng.choice(["index", "create"])
    return [f"class {word.title()}Controller", f"def {action}; {word}_path; end", "end"]
