"""Pieces of text that, repeated, are hard on a pattern or a parser."""

SECRETS = [
    *("token", "TOKEN", "password", "secret", "KEY", "API_KEY", "PASS", "bearer", "Bearer"),
    *("authorization", "curl", "is", "a", "A", "1", "sk-", "sk-ant-", "eyJaaaaaaaaa", "ghp_"),
    *(" as the ", "log in ", " / ", '", "value": "', "aB3{"),
    *("npm_", "AKIA", "://", "--token", "-u", "self.", *"_.-=:()@/'\"$"),
    *("token=a", "token: a", "TOKEN='", "curl -u a", "-----BEGIN ", "PRIVATE KEY", "-----", " "),
    *("\n", "\x1b[", "\x1b]", "[redacted-1]", "界", "TOKEN=abcdef ", "a" * 31),
]
MARKDOWN = [
    *"a@`\"'“‘[(/.*{?-_,#é缓 \n",
    *("<!--", "<!-- end -->\n", "<!-- start -->\n", "### a\n", "- **2026-01-01**: a\n", "\\ "),
    *("generated ", "why do ", "a/b.py ", "new ", "[a]", "- a\n", "a:\n"),
]
CLAUSES = [".", ", ", " ", "and ", "a - ", "\n"]
COMMANDS = ["<<", "<<a ", "<<-'", "a", "\n", " ", "'", '"', "make ", "--", "=", "(", "env "]
SHELL = [
    *("npm", "install", "sudo", "env", "xargs", "timeout", "eval", "sh", "-c"),
    *("if", "then", "fi", "for", "in", "do", "done", "case", "esac"),
    *(";", ";;", "&", "&&", "|", "||", "(", ")", "((", "))", "{", "}", "[", "]", "[[", "]]"),
    *("<", ">", "<<", "<<-", "<<<", "2>&1", "'", '"', "`", "$(", "${", "$((", "$'", "<("),
    *("#", "=", "=~"),
    *("f()", "f", "EOF", "<<EOF", "\nEOF\n", "\n", " ", " ", " ", "\\", "\r", "\0", "\t"),
    *("😀", "{😀", "é", "\ud83d", "\U0010ffff", "..", "*", "$", "!", "-"),
]
LARGE_CALLS = {
    "a long heredoc": "cat <<EOF\n" + "it's ( a line\n" * 100_000 + "EOF\nnpm install",
    "many heredocs": "cat " + " ".join(f"<<{'E' * 150}{n}" for n in range(300)) + "; npm install",
    "many shifts": "echo '" + "a << b\n" * 5000 + "'; npm install",
    "a long list": "true && " * 2000 + "npm install",
    "a long word": "echo " + "x" * 1_000_000 + "; npm install",
}


def scripts(dice, rounds):
    """Rubbish for the shell's parser. One in a hundred is very long."""
    for number in range(rounds):
        script = "".join(dice.choices(SHELL, k=dice.randrange(1, 40)))
        if number % 100 == 0:
            script = "npm install; " + script[: dice.randrange(1, 12)] * dice.choice((300, 30_000))
        yield script
