"""The models that fill the built-in aliases when only a provider is named.

Provider, then alias, then channel, then model ids in fallback order. `preview` leads with the
newest model and falls back on `stable`'s first choice.
"""

PRESETS: dict[str, dict[str, dict[str, tuple[str, ...]]]] = {
    "openai": {
        "fast": {
            "stable": ("gpt-6-luna", "gpt-5.6-luna"),
            "preview": ("gpt-6.1-terra", "gpt-6-luna"),
        },
        "standard": {
            "stable": ("gpt-6.1-sol", "gpt-5.6-sol"),
            "preview": ("gpt-6.2-sol", "gpt-6.1-sol"),
        },
        "reasoning": {
            "stable": ("gpt-6.2-astra", "gpt-6-astra"),
            "preview": ("gpt-6.3-astra", "gpt-6.2-astra"),
        },
    },
    "anthropic": {
        "fast": {
            "stable": ("claude-haiku-5-5", "claude-haiku-4-5"),
            "preview": ("claude-haiku-5-5",),
        },
        "standard": {
            "stable": ("claude-sonnet-5-5", "claude-sonnet-4-6"),
            "preview": ("claude-sonnet-5-6", "claude-sonnet-5-5"),
        },
        "reasoning": {
            "stable": ("claude-opus-5-5", "claude-opus-4-8"),
            "preview": ("claude-opus-5-6", "claude-opus-5-5"),
        },
    },
    "google": {
        "fast": {
            "stable": ("gemini-3.5-flash-lite", "gemini-3.1-flash-lite"),
            "preview": ("gemini-4-neon", "gemini-3.5-flash-lite"),
        },
        "standard": {
            "stable": ("gemini-3.8-flash", "gemini-3.5-flash-lite"),
            "preview": ("gemini-4-hydrogen", "gemini-3.8-flash"),
        },
        "reasoning": {
            "stable": ("gemini-4-argon", "gemini-3.8-flash"),
            "preview": ("gemini-4-carbon", "gemini-4-argon"),
        },
    },
}
