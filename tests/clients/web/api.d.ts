// The page's JSDoc names the API's shapes as `Api["State"]`. The test generates them from the OpenAPI document.
type Api = import("../node_modules/.cache/page/openapi").components["schemas"];
