/** @type {import("next").NextConfig} */
export default {
  poweredByHeader: false,
  // tsc checks the whole monorepo by itself.
  typescript: { ignoreBuildErrors: true },
  images: { unoptimized: true },
  // Every address gets the same static page, which routes in the browser: no server render is ever in the way.
  rewrites: async () =>
    ["/s/:rest+", "/settings/:rest*", "/invite/:token", "/inbox", "/spaces", "/new"].map((source) => ({
      source,
      destination: "/",
    })),
};
