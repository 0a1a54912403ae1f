// Whatever a model writes, the page loads nothing from another host.
const policy = "img-src 'self' data: blob:; media-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'";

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
  headers: async () => [{ source: "/:path*", headers: [{ key: "content-security-policy", value: policy }] }],
};
