// What Python's frameworks call: tasks, commands, signals, hooks, validators and middleware.
import { defineFramework } from "../framework.ts";
import { declarationOf } from "../toolkit/declaration.ts";
import { annotatedEntry, calledAs, passedAs } from "../toolkit/entries.ts";
import { textOf } from "../toolkit/text.ts";

const JOBS = "task|shared_task|periodic_task|actor|job|scheduled_job|flow|dag|asset|defn|cron";
const COMMANDS = "command|group|callback|tool|resource|prompt|hookimpl";
const HOOKS =
  "(before|after|teardown)_(app_|first_)?(request|appcontext|serving)|(app_)?errorhandler|exception_handler|(app_)?context_processor|on_event|middleware|websocket|user_loader|request_loader|(app_)?template_(filter|global|test)|filter|simple_tag|inclusion_tag";
const LISTENERS =
  "receiver|connect|listens_for|listener|event|on|subscribe|subscriber|register|action|display|message|message_handler";
const VALIDATORS =
  "(field_|model_|root_)?validator|validates(_schema)?|(field|model)_serializer|computed_field|(pre|post)_(load|dump)";

export const pythonEntries = defineFramework({
  appliesTo: { family: "python" },
  annotations: {
    // What the project's own decorator does, its edges tell.
    [[JOBS, COMMANDS, HOOKS, LISTENERS, VALIDATORS].join("|")]: (annotation, on, found) =>
      (annotation.receiver || !(annotation.isCall ? annotation.callee : annotation).symbol) &&
      annotatedEntry(annotation, on, found),
  },
  classes: {
    "BaseCommand|AppCommand|LabelCommand": calledAs("management command", "handle\\w*|add_arguments"),
    AppConfig: calledAs("Django's start", "ready"),
    "MiddlewareMixin|BaseHTTPMiddleware": calledAs("middleware", "process_\\w+|dispatch|__call__"),
    "\\w*(View|ViewSet|ViewMixin)": calledAs(
      "hook of a view",
      "get_(queryset|object|context_data|serializer\\w*|permissions|success_(url|message)|paginate_by|ordering|template_names|view_name|redirect_url|form\\w*|initial)|form_(in)?valid|perform_\\w+|dispatch|test_func",
    ),
    "(Model|Flask)?Form|(Model)?Serializer": calledAs(
      "hook of a form or serializer",
      "(clean|validate)(_\\w+)?|get_\\w+|create|update|to_(representation|internal_value)",
    ),
    "\\w*(ModelAdmin|UserAdmin|Inline)"(admin, found) {
      const listed = [...admin.fields.values()].flatMap(({ value }) => value.items.map((item) => textOf(item)));
      const hooks = [
        "(get|save|delete|formfield|response)_\\w+|has_\\w+_permission|\\w+_view",
        ...listed.filter((name) => /^\w+$/.test(name)),
      ];
      calledAs("Django's admin", hooks.join("|"))(admin, found);
    },
    "\\w*(Field|ListFilter)": calledAs(
      "hook of a field or filter",
      "to_python|from_db_value|get_prep_value|deconstruct|lookups|queryset",
    ),
    BasePermission: calledAs("permission check", "has_(object_)?permission"),
    "Thread|Process|Task": calledAs("runs when started", "run"),
    "(Async)?(Json)?WebsocketConsumer": calledAs("WebSocket consumer", "connect|disconnect|receive(_json)?"),
  },
  calls: {
    "Depends|Security": passedAs("dependency"),
    add_middleware: passedAs("middleware"),
    "add_job|add_task|enqueue|enqueue_in|enqueue_at": passedAs("job"),
    "add_exception_handler|register_error_handler": passedAs("error handler"),
    register_converter: ({ args: [type] }, found) => {
      for (const [, method] of declarationOf(type)?.methodsNamed((name) => /^to_(python|url)$/.test(name)) ?? [])
        found.entry(method, "converter of a path");
    },
    RunPython: passedAs("migration"),
    // Celery and Dramatiq run the task itself.
    "delay|apply_async|s|si|send|send_with_options|delay_on_commit"(call, found) {
      const task = declarationOf(call.receiver?.symbol && call.receiver);
      if (task?.annotation(/task$|^(actor|job)$/)) found.edge("calls", task);
    },
  },
});
