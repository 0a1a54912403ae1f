const hostSetting =
  /^(ANTHROPIC_|OPENAI_|GOOGLE_|GEMINI_|OLLAMA_|WHEELHOUSE_(?!TEST_)|(DATABASE_URL|REDIS_URL|PORT|HOST)$)/;

/** Variables that would point a test at the developer's own providers, keys or installation. */
export const isHostSetting = (name: string): boolean => hostSetting.test(name);
