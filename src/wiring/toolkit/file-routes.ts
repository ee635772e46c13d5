/** The path of a route that is named by its folders. Groups in round brackets and slots are no part of it. */
export function addressOfPlace(place: string): string {
  return place.replace(/\/(\([^/]*\)|@[^/]*)/g, "").replace(/\[+(\.\.\.)?(\w+)\]+/g, "{$2$1}");
}
