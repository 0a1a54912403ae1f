import { createDatabase, temporaryFolder } from "./database.ts";
import { isHostSetting } from "./environment.ts";

// Runs before each test file's imports, which read these variables as they load.
for (const name of Object.keys(process.env).filter(isHostSetting)) delete process.env[name];
process.env.DATABASE_URL = await createDatabase();
process.env.WHEELHOUSE_DATA_DIR = temporaryFolder("data");
