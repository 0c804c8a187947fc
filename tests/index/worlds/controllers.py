"""Controllers that inherit their mappings, routers that are handed on, and their callers."""

PATHS = ["A.java", "B.java", "C.java", "a.go", "b.go"]


def parts(path, rng):
    def url():
        return "/" + rng.choice("pq")

    own = path[0]
    if path.endswith(".go"):
        return [
            'package main\nimport "github.com/gin-gonic/gin"',
            f'func {own}(g *gin.RouterGroup) {{ g.GET("{url()}", {own}) }}',
            f'func {own}2() {{ {rng.choice("ab")}(gin.New().Group("{url()}")) }}',
        ]
    kind = rng.choice(["class", "abstract class", "@Service class"])
    return [
        "import org.springframework.web.bind.annotation.*;",
        "import org.springframework.stereotype.*;",
        f'@RequestMapping("{url()}") {kind} {own} extends {rng.choice("ABCD")} {{\n'
        f"  {rng.choice('ABC')} other;\n"
        f'  @GetMapping("{url()}") void {rng.choice("fg")}() {{}}\n}}',
        f'interface {own}Client {{ @GetExchange("{url()}{url()}") void get(); }}',
    ]
