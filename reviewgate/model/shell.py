"""Splits a shell line into simple commands, without running or expanding anything."""

import re
from typing import NamedTuple

_TOKEN = r"""(?sx)
    (?P<comment>\#[^\n]*)
  | (?P<redirect>(?:\d*|&)(?:>>|>&|<&|<<<|<<-?|>\||[<>]))
  | (?P<operator>&&|\|\||\|&|;;|[;&|()\n])
  | (?P<word>(?:'[^']*'|"(?:\\.|[^"\\])*"|\$\((?:[^()]|\([^()]*\))*\)|`[^`]*`|\\.|[^\s;&|()<>])+)
"""
_QUOTED = r"""(?s)'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)"""
_KEYWORDS = frozenset({"if", "then", "elif", "else", "while", "until", "do", "!", "{", "time"})


class Command(NamedTuple):
    words: tuple[str, ...]  # the program and its arguments, unquoted
    then: str = ""  # the operator that follows: &&, ||, |, ;, & or nothing
    assigns: tuple[str, ...] = ()  # NAME=value before the program
    writes: tuple[str, ...] = ()  # the targets of > and >>
    keywords: tuple[str, ...] = ()  # if, while, ! and the like before the program


def split_commands(script: str) -> list[Command]:
    """The simple commands of `script`, in order. An unbalanced quote is read as a letter."""
    commands = []
    words: list[str] = []
    writes: list[str] = []
    redirect = ""
    for token in re.finditer(_TOKEN, script.replace("\\\n", " ") + "\n"):
        if token["redirect"]:
            redirect = token[0]
        elif token["word"]:
            word = re.sub(_QUOTED, lambda quoted: quoted[quoted.lastindex or 0], token[0])
            if not redirect:
                words.append(word)
            elif redirect.endswith((">", ">|")):
                writes.append(word)
            redirect = ""
        elif token["operator"]:
            then = {"\n": "", "(": "", ")": "", "|&": "|", ";;": ";"}.get(token[0], token[0])
            if words or writes:
                commands.append(_command(words, then, writes))
            elif then and commands:
                commands[-1] = commands[-1]._replace(then=then)
            words, writes, redirect = [], [], ""
    return commands


def _command(words: list[str], then: str, writes: list[str]) -> Command:
    start = 0
    while start < len(words) and words[start] in _KEYWORDS:
        start += 1
    program = start
    while program < len(words) and re.match(r"[A-Za-z_]\w*=", words[program]):
        program += 1
    return Command(tuple(words[program:]), then, tuple(words[start:program]), tuple(writes), tuple(words[:start]))
