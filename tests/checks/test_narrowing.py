import pytest

from reflectd.checks import definition, narrowing

COMMIT = {"run": ["git commit"]}


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        ({"run": ["npm install", "npm ci"]}, {"run": ["npm install", "npm i"]}, ["`npm ci`"]),
        ({"run": ["npm install", "npm ci"]}, {"run": ["npm"]}, []),
        ({"run": ["git push"]}, {"run": ["git push -f"]}, ["`git push`"]),
        ({"run": ["npm"]}, {"run": ["npm"], "unless": ["npm view"]}, ["`npm view`"]),
        ({"tool": ["mcp__a__*"]}, {"tool": ["mcp__a__drop"]}, ["`mcp__a__*`"]),
        ({"tool": ["mcp__a__drop"]}, {"tool": ["mcp__a__*"]}, []),
        (
            {"edit": ["src/gen/", "*.lock"]},
            {"edit": ["src/"]},
            ["edits to `*.lock` outside `src/`"],
        ),
        ({"edit": ["src/"]}, {"edit": ["src/", "!src/a/"]}, ["edits to `src/a/`"]),
        ({"edit": ["gen/"]}, {"edit": ["/gen/"]}, ["edits to `gen/` outside `/gen/`"]),
        ({"edit": ["/gen/"]}, {"edit": ["gen/"]}, []),
        ({"edit": ["db/"]}, {"edit": ["db/"], "existing": True}, ["new files"]),
        ({"text": "TODO"}, {"text": "TODO|FIXME", "edit": ["*.go"]}, ["edits outside `*.go`"]),
        ({"text": "TODO|FIXME"}, {"text": "TODO"}, ["text that only `TODO|FIXME` matches"]),
        ({"edit": ["a"]}, {"edit": ["a"], "text": "x"}, ["edits that do not add `x`"]),
        (COMMIT, COMMIT | {"branch": ["main"]}, ["branches other than `main`"]),
        (COMMIT | {"branch": ["main", "dev"]}, COMMIT | {"branch": ["main"]}, ["the branch `dev`"]),
        (COMMIT, COMMIT | {"remind": "after"}, ["anything, for it only reminds"]),
        (COMMIT, COMMIT | {"needs": ["a"]}, ["the calls that have what it needs"]),
        (COMMIT | {"needs": ["a"]}, COMMIT, []),
        (COMMIT | {"needs": ["a", "b"]}, COMMIT | {"needs": ["b", "c"]}, ["work without `a`"]),
        (COMMIT | {"needs": ["a"]}, COMMIT | {"needs": ["a | b"]}, ["work without `a`"]),
        (COMMIT | {"needs": ["a | b"]}, COMMIT | {"needs": ["a"]}, []),
        (
            COMMIT | {"needs_edit": ["NEWS.md"]},
            COMMIT | {"needs_edit": ["*.md"]},
            ["work without an edit to `NEWS.md`"],
        ),
    ],
)
def test_a_revision_names_what_it_would_no_longer_catch(old, new, lost):
    versions = (definition.from_keys({"says": "A rule."} | keys) for keys in (old, new))
    assert narrowing.lost(*versions) == lost
