"""Whatever the skill and the policy tell an agent to run, works."""

import os
import re
import subprocess

from postil_core.features.integrations.agents.wiring import guidance
from postil_server.mcp.tools import TOOLS
from tests.support.cli import DEADLINE_S

SKILL, POLICY = guidance("skill.md"), guidance("policy.md")


def test_every_command_in_the_skill_and_the_policy_runs(postil, program, repo, tmp_path):
    repo.commit({"cart.py": "class Cart:\n    def total(self):\n        return sum(self.prices)\n"})
    repo.git("init", "-q", "--bare", tmp_path / "remote.git")
    postil("sync", "init", tmp_path / "remote.git", person=True)
    fenced = re.findall(r"```sh\n(.*?)```", SKILL, re.DOTALL)
    inline = dict.fromkeys(re.findall(r"`(postil [^`]+)`", SKILL + POLICY))
    assert len(fenced) >= 10 and len(inline) >= 4

    done = subprocess.run(
        ["sh", "-exc", "\n".join([*fenced, *inline])],
        cwd=repo.root,
        env=postil.env(PATH=f"{program.parent}{os.pathsep}{os.environ['PATH']}"),
        capture_output=True,
        text=True,
        timeout=3 * DEADLINE_S,
    )
    assert done.returncode == 0, done.stderr
    assert postil("workflow", "show", "release")["successes"] == 1
    assert repo.git("--git-dir", tmp_path / "remote.git", "rev-list", "--all")


def test_the_skills_own_lesson_draws_no_warning(postil):
    lesson = re.search(r"<<'TEXT'\n(.*?)\nTEXT", SKILL, re.DOTALL)[1]
    assert (
        postil("save", "--name", "rounding-in-cents", "--tags", "money", "--content", lesson)["warnings"]
        == []
    )


def test_every_flag_in_the_skills_prose_exists(postil):
    prose = re.sub(r"```.*?```", "", SKILL, flags=re.DOTALL)
    helps = postil.run("--help").out + postil.run("save", "--help").out
    flags = set(re.findall(r"`(--[a-z-]+)", prose))
    assert flags and flags <= set(re.findall(r"--[a-z-]+", helps))


def test_the_skill_names_exactly_the_tools_that_exist():
    assert set(re.findall(r"`((?:memory|workflow)_[a-z]+)`", SKILL)) == set(TOOLS)


def test_the_policy_is_short():
    assert len(POLICY) < 1500
