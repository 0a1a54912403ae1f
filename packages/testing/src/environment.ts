import type { Environment } from "@wheelhouse/cli/children";

const hostSetting =
  /^(ANTHROPIC_|OPENAI_|GOOGLE_|GEMINI_|OLLAMA_|WHEELHOUSE_(?!TEST_)|(DATABASE_URL|REDIS_URL|PORT|HOST)$)/;

/** Variables that would point a test at the developer's own providers, keys or installation. */
export const isHostSetting = (name: string): boolean => hostSetting.test(name);

/** The environment for a process under test: this one's, with `settings` in place of the host's own. */
export const environmentWith = (settings: Environment): Environment => ({
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !isHostSetting(name))),
  ...settings,
});
