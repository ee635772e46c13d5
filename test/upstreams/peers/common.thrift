enum Color { RED = 1, GREEN, BLUE = 0x10 }
const i32 DEFAULT_SIZE = 7
typedef i64 Id

exception Refused { 1: optional string reason, 2: optional i32 code }

service Base {
  string ping() (read_only = "true")
}
