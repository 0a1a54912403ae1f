/** Offers these models, with prices and windows of the test's choosing, as `mock/<id>`. */
export const addMockProvider = (admin, mock, models) =>
  admin.api.model.saveProvider.mutate({
    id: "mock",
    kind: "compatible",
    baseUrl: `${mock.url}/v1`,
    key: mock.key,
    models,
  });
