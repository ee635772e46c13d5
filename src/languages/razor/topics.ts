/** Topics: the component of a tag, and the part of a component's class that lies in the `.razor.cs` beside it. */
export const COMPONENT = "razor component";
export const CODE_BEHIND = "razor code-behind";
