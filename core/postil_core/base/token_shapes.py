"""Providers' tokens that are known by how they begin. The shapes were checked against Betterleaks' list of rules."""

from collections.abc import Callable
from typing import NamedTuple

from postil_core.base.placeholders import is_filled_in, is_opaque

ALNUM = "[A-Za-z0-9]"
URLSAFE = r"[\w-]"
BASE64 = "[A-Za-z0-9+/=]"


class TokenShape(NamedTuple):
    kind: str
    prefixes: str
    body: str
    accepts: Callable[[str], bool] = is_filled_in
    """One whose prefix and shape could be an ordinary name must also look random."""


# Where two match at one place, the earlier one names the kind.
SHAPES = [
    TokenShape("1Password secret key", "A3-", "[A-Z0-9]{6}-[A-Z0-9]{6}-?[A-Z0-9]{5}(?:-[A-Z0-9]{5}){3}"),
    TokenShape("1Password token", "ops_eyJ", rf"{BASE64}{{40,}}"),
    TokenShape("Adobe client secret", "p8e-", f"{URLSAFE}{{32,}}", is_opaque),
    TokenShape("age secret key", "AGE-SECRET-KEY-1", "[A-Z0-9]{50,}"),
    TokenShape("Alibaba access key", "LTAI", f"{ALNUM}{{17,21}}(?!{ALNUM})", is_opaque),
    TokenShape("Anthropic API key", "sk-ant-", rf"[a-z]{{3,5}}\d\d-{URLSAFE}{{20,}}"),
    TokenShape("Anthropic API key", "sk-ant-", f"{URLSAFE}{{20,}}", is_opaque),
    TokenShape("Apify token", "apify_api_", f"{ALNUM}{{34,}}"),
    TokenShape("Artifactory token", "AKCp cmVmdGtu", f"{ALNUM}{{56,}}"),
    TokenShape("Atlassian API token", "ATATT3", r"[\w=-]{40,}"),
    TokenShape("AWS access key", "AKIA ASIA ABIA ACCA", f"[A-Z0-9]{{16}}(?!{ALNUM})"),
    TokenShape("AWS Bedrock API key", "ABSK", f"{BASE64}{{100,}}"),
    TokenShape("AWS Bedrock API key", "bedrock-api-key-", f"{BASE64}{{28,}}", is_opaque),
    TokenShape("Brevo API key", "xkeysib- xsmtpsib-", f"[a-fA-F0-9]{{64}}-{ALNUM}{{16,}}"),
    TokenShape(
        "Buildkite token", "bkua_ bkaa_ bkar_ bkct_ bkpt_ bkpat_ bkps_", f"{URLSAFE}{{40,}}", is_opaque
    ),
    TokenShape("Cerebras API key", "csk-", f"{ALNUM}{{48,}}"),
    TokenShape("CircleCI token", "CCIPAT_ CCIPRJ_", rf"{ALNUM}{{20,24}}_{ALNUM}{{40,}}"),
    TokenShape("Clojars token", "CLOJARS_", f"{ALNUM}{{60,}}"),
    TokenShape("Cloudflare token", "cfk_ cfut_ cfat_ cfast_", f"{ALNUM}{{40,}}"),
    TokenShape("Cloudflare token", "v1.0-", "[a-f0-9]{24}-[a-f0-9]{146,}"),
    TokenShape("CockroachDB API key", "CCDB1_", f"{ALNUM}{{22}}_{ALNUM}{{40,}}"),
    TokenShape("crates.io token", "cio", f"{ALNUM}{{32}}(?!{ALNUM})", is_opaque),
    TokenShape("Databricks token", "dapi", "[a-f0-9]{32,}"),
    TokenShape("Deno token", "ddp_", f"{ALNUM}{{36,}}"),
    TokenShape("DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", "[a-f0-9]{64,}"),
    TokenShape("Discord webhook", "discord.com/api/webhooks/", rf"\d{{10,25}}/{URLSAFE}{{40,}}"),
    TokenShape("Docker token", "dckr_pat_ dckr_oat_", f"{URLSAFE}{{24,}}"),
    TokenShape("Docker token", "SWMTKN-1- SWMKEY-1-", r"[\w+/-]{40,}"),
    TokenShape("Doppler token", "dp.pt. dp.st. dp.sa.", r"[\w.-]{40,}"),
    TokenShape("Dynatrace token", "dt0c01.", rf"{ALNUM}{{24}}\.{ALNUM}{{64,}}"),
    TokenShape("Elastic API key", "essu_", r"[\w=-]{60,}"),
    TokenShape("Facebook token", "EAAC EAAM", f"{ALNUM}{{100,}}"),
    TokenShape("Figma token", "figd_", f"{URLSAFE}{{38,}}"),
    TokenShape("Fly.io token", "fm1a_ fm1r_ fm2_", r"[\w+/=-]{80,}"),
    TokenShape("Fly.io token", "fo1_", f"{URLSAFE}{{43,}}", is_opaque),
    TokenShape("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", rf"{ALNUM}{{20,}}"),
    TokenShape("GitHub token", "github_pat_", r"\w{36,}"),
    TokenShape("GitHub token", "ghs_", rf"\d{{1,20}}_{URLSAFE}{{16,}}(?:\.{URLSAFE}+)*"),
    TokenShape("GitLab token", "glpat- gldt- glrt- glptt- glcbt-", rf"{URLSAFE}{{20,}}(?:\.\w+)*"),
    TokenShape(
        "GitLab token",
        "glagent- gloas- glsoat- glft- glimt- glffct- glrtr- glwt- GR1348941",
        rf"{URLSAFE}{{20,}}(?:\.\w+)*",
        is_opaque,
    ),
    TokenShape("Google API key", "AIza", f"{URLSAFE}{{30,}}"),
    TokenShape("Google API key", "AQ.Ab8", f"{URLSAFE}{{40,}}"),
    TokenShape("Google OAuth secret", "GOCSPX- ya29.", f"{URLSAFE}{{24,}}"),
    TokenShape("Google OAuth secret", "1//0", f"{URLSAFE}{{40,}}", is_opaque),
    TokenShape("Google OAuth secret", "ya29.c. ya29.d.", f"{URLSAFE}{{40,}}"),
    TokenShape("Grafana token", "glsa_ glc_", r"[\w+/=]{32,}", is_opaque),
    TokenShape("Grafana token", "eyJrIjoi", f"{BASE64}{{40,}}"),
    TokenShape("Groq API key", "gsk_", f"{ALNUM}{{40,}}"),
    TokenShape("Heroku API key", "HRKU-", f"{URLSAFE}{{36,}}"),
    TokenShape("Hugging Face token", "hf_ api_org_", f"{ALNUM}{{30,}}"),
    TokenShape("LangSmith API key", "lsv2_pt_ lsv2_sk_", r"\w{32,}"),
    TokenShape("Linear API key", "lin_api_", f"{ALNUM}{{32,}}"),
    TokenShape("MongoDB Atlas secret", "mdb_sa_sk_", f"{URLSAFE}{{40,}}"),
    TokenShape("Neon API key", "napi_", f"{ALNUM}{{60,}}"),
    TokenShape("Neon password", "npg_", f"{ALNUM}{{12}}(?!\\w)", is_opaque),
    TokenShape("Netlify token", "nfp_", f"{ALNUM}{{32,}}"),
    TokenShape("Notion token", "ntn_", f"{ALNUM}{{40,}}"),
    TokenShape("npm token", "npm_", f"{ALNUM}{{32,}}"),
    TokenShape("NVIDIA API key", "nvapi-", f"{URLSAFE}{{40,}}"),
    TokenShape("OpenAI API key", "sk-proj- sk-svcacct- sk-admin-", f"{URLSAFE}{{40,}}"),
    TokenShape("OpenRouter API key", "sk-or-v1-", f"{ALNUM}{{32,}}"),
    TokenShape("OpenShift token", "sha256~", f"{URLSAFE}{{43,}}"),
    TokenShape("Paddle API key", "pdl_live_apikey_", r"\w{50,}"),
    TokenShape("Perplexity API key", "pplx-", f"{ALNUM}{{40,}}"),
    TokenShape("Pinecone API key", "pcsk_", r"\w{40,}"),
    TokenShape("PlanetScale token", "pscale_tkn_ pscale_pw_ pscale_oauth_", f"{URLSAFE}{{32,}}"),
    TokenShape("Polar token", "polar_at_ polar_oat_ polar_pat_", f"{URLSAFE}{{20,}}", is_opaque),
    TokenShape("PostHog API key", "phx_", f"{URLSAFE}{{41,}}", is_opaque),
    TokenShape("Postman API key", "PMAK-", "[a-f0-9-]{50,}"),
    TokenShape("Prefect API key", "pnu_", f"{ALNUM}{{36,}}"),
    TokenShape("Pulumi token", "pul-", "[a-f0-9]{40,}"),
    TokenShape("PyPI token", "pypi-AgE", f"{URLSAFE}{{30,}}"),
    TokenShape("ReadMe API key", "rdme_", f"{ALNUM}{{70,}}"),
    TokenShape("Render API key", "rnd_", f"{ALNUM}{{28,}}", is_opaque),
    TokenShape("Replicate token", "r8_", f"{ALNUM}{{32,}}"),
    TokenShape("Resend API key", "re_", f"{ALNUM}{{8}}_{ALNUM}{{24}}(?!\\w)", is_opaque),
    TokenShape("RubyGems API key", "rubygems_", "[a-f0-9]{48,}"),
    TokenShape("RunPod API key", "rpa_", f"{ALNUM}{{46,}}"),
    TokenShape("SendGrid API key", "SG.", rf"{URLSAFE}{{16,32}}\.{URLSAFE}{{32,}}"),
    TokenShape("Sentry token", "sntrys_ sntryu_", r"[\w+/=]{40,}"),
    TokenShape("Shopify token", "shpat_ shpca_ shppa_ shpss_", "[a-fA-F0-9]{32,}"),
    TokenShape("Slack token", "xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp-", r"\d[A-Za-z0-9-]{15,}"),
    TokenShape("Slack token", "xoxd-", r"[\w/+%=-]{100,}"),
    TokenShape("Slack webhook", "hooks.slack.com/services/", rf"T\w{{1,20}}/B\w{{1,20}}/{ALNUM}{{20,}}"),
    TokenShape("Slack webhook", "hooks.slack.com/workflows/ hooks.slack.com/triggers/", r"[\w/]{43,}"),
    TokenShape("Sonar token", "squ_ sqp_ sqa_", f"{ALNUM}{{40,}}"),
    TokenShape("Sourcegraph token", "sgp_", f"(?:[a-fA-F0-9]{{16}}_|local_)?{ALNUM}{{40,}}"),
    TokenShape("Square token", "sq0atp- sq0csp-", f"{URLSAFE}{{22,}}"),
    TokenShape("Stripe key", "sk_live_ rk_live_ sk_test_ rk_test_ whsec_", f"{ALNUM}{{16,}}"),
    TokenShape("Supabase key", "sbp_ sb_secret_", f"{URLSAFE}{{30,}}", is_opaque),
    TokenShape("Tailscale key", "tskey-", f"{URLSAFE}{{24,}}", is_opaque),
    TokenShape("Tavily API key", "tvly-", f"{URLSAFE}{{24,}}", is_opaque),
    TokenShape("Together AI API key", "tgp_v1_", f"{URLSAFE}{{43,}}"),
    TokenShape("Vault token", "hvs. hvb.", f"{URLSAFE}{{24,}}", is_opaque),
    TokenShape("Vercel token", "vcp_ vci_ vca_ vcr_ vck_", f"{URLSAFE}{{24,}}", is_opaque),
    TokenShape("Weights & Biases API key", "wandb_v1_", r"\w{77,}"),
    TokenShape("xAI API key", "xai-", f"{ALNUM}{{40,}}"),
    TokenShape("API key", "sk-", f"{ALNUM}{{32,}}"),
    TokenShape("API key", "sk- sk_", f"{URLSAFE}{{20,}}", is_opaque),
]
