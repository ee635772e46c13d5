// Prints what javac resolves each call to, in the format that compare-calls.ts reads.
// Usage: java Calls.java REPOSITORY CLASSPATH SOURCE_FOLDER...
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.tools.*;

public class Calls {
  public static void main(String[] args) throws Exception {
    Path root = Path.of(args[0]).toAbsolutePath();
    List<Path> sources = new ArrayList<>();
    for (String folder : Arrays.copyOfRange(args, 2, args.length)) {
      Files.walk(root.resolve(folder)).filter(path -> path.toString().matches(".*(?<!module-info)\\.java")).forEach(sources::add);
    }
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    var files = compiler.getStandardFileManager(null, null, null);
    var options = List.of("-proc:none", "-cp", args[1], "-XDshould-stop.ifError=FLOW");
    var task = (JavacTask) compiler.getTask(null, files, problem -> {}, options, null, files.getJavaFileObjectsFromPaths(sources));
    var units = task.parse();
    task.analyze();
    Trees trees = Trees.instance(task);
    var out = new StringBuilder();
    for (CompilationUnitTree unit : units) {
      new TreePathScanner<Void, Void>() {
        @Override public Void visitMethodInvocation(MethodInvocationTree call, Void none) {
          print(call.getMethodSelect(), trees.getElement(getCurrentPath()));
          return super.visitMethodInvocation(call, none);
        }

        @Override public Void visitNewClass(NewClassTree call, Void none) {
          Tree type = call.getIdentifier() instanceof ParameterizedTypeTree generic ? generic.getType() : call.getIdentifier();
          print(type, call.getClassBody() == null ? trees.getElement(getCurrentPath()) : null);
          return super.visitNewClass(call, none);
        }

        void print(Tree callee, Element target) {
          long end = trees.getSourcePositions().getEndPosition(unit, callee);
          if (end < 0 && target != null && !(getCurrentPath().getLeaf() instanceof NewClassTree)) return;
          String site = place(unit, end < 0 ? trees.getSourcePositions().getStartPosition(unit, getCurrentPath().getLeaf()) : end);
          if (!(target instanceof ExecutableElement) || end < 0) {
            out.append(site + "\t?\n");
            return;
          }
          boolean constructs = target.getKind() == ElementKind.CONSTRUCTOR;
          Name name = (constructs ? target.getEnclosingElement() : target).getSimpleName();
          if (constructs) print(site, name, target.getEnclosingElement());
          print(site, name, target);
        }

        void print(String site, Name name, Element target) {
          TreePath path = trees.getPath(target);
          long end = path == null ? -1 : trees.getSourcePositions().getEndPosition(path.getCompilationUnit(), path.getLeaf());
          if (end >= 0) out.append(site + "\t" + name + "\t" + place(path.getCompilationUnit(), end - 1) + "\n");
          else out.append(site + (target.getKind() == ElementKind.METHOD && target.getEnclosingElement().getKind() == ElementKind.RECORD ? "\t?\n" : "\t" + name + "\n"));
        }

        String place(CompilationUnitTree file, long offset) {
          return root.relativize(Path.of(file.getSourceFile().toUri())) + ":" + file.getLineMap().getLineNumber(offset);
        }
      }.scan(unit, null);
    }
    System.out.print(out);
  }
}
