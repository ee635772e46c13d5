/** The path of a route that is named by its folders. Groups in round brackets and slots are no part of it. */
export function addressOfPlace(place: string): string {
  return place.replace(/\/(\([^/]*\)|@[^/]*)/g, "").replace(/\[+(\.\.\.)?(\w+)\]+/g, "{$2$1}");
}

const OPTIONAL = /\/\[\[\w+\]\](?=\/|$)/;
const MOST_OPTIONAL = 3;

/** The same where `@` is a plain character and `[[lang]]` may be left out, which makes two routes. */
export function addressesOfPlace(place: string, optional = MOST_OPTIONAL): string[] {
  if (optional === 0 || !OPTIONAL.test(place))
    return [addressOfPlace(place.replaceAll("/@", "/%40")).replaceAll("%40", "@")];
  const spellings = [place.replace(OPTIONAL, (segment) => `/${segment.slice(2, -1)}`), place.replace(OPTIONAL, "")];
  return spellings.flatMap((spelling) => addressesOfPlace(spelling, optional - 1));
}
