// The project's own objects that Flutter and its usual state libraries hand back.
import type { NamingUnit } from "../../toolkit/naming.ts";

export const flutter: NamingUnit = {
  adds: {
    dart: {
      library: {
        State: { widget: "=0" },
        "ValueNotifier ValueListenable": { value: "=0" },
        AsyncSnapshot: { "data requireData": "=0" },
        GlobalKey: { currentState: "=0" },
        "Cubit Notifier StateNotifier": { state: "=0" },
        Bloc: { state: "=1" },
        BuildContext: { "read watch findAncestorStateOfType dependOnInheritedWidgetOfExactType": "G" },
        "Ref WidgetRef": { "read watch": "E" },
        "Provider StateProvider ChangeNotifierProvider NotifierProvider StateNotifierProvider": {
          "@element": "last",
          notifier: "=Provider<0>",
        },
        "": { "Provider.of BlocProvider.of RepositoryProvider.of Get.find": "G" },
      },
    },
  },
};
