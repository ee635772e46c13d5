// Prints what Kotlin's compiler resolves each written call to, in the format that compare-calls.ts reads.
// Usage: java -cp JARS KotlinCalls.java REPOSITORY SOURCE_FOLDER...
// JARS holds org.jetbrains.kotlin:kotlin-compiler:2.0.21 with its dependencies, and the repository's libraries.
import com.intellij.openapi.util.Disposer;
import com.intellij.psi.PsiElement;
import com.intellij.psi.util.PsiTreeUtil;
import java.io.File;
import java.nio.file.Path;
import java.util.*;
import org.jetbrains.kotlin.cli.common.config.ContentRootsKt;
import org.jetbrains.kotlin.cli.common.messages.MessageCollector;
import org.jetbrains.kotlin.cli.jvm.compiler.*;
import org.jetbrains.kotlin.cli.jvm.config.JvmContentRootsKt;
import org.jetbrains.kotlin.config.*;
import org.jetbrains.kotlin.descriptors.*;
import org.jetbrains.kotlin.psi.*;
import org.jetbrains.kotlin.resolve.*;
import org.jetbrains.kotlin.resolve.calls.model.*;
import org.jetbrains.kotlin.resolve.calls.util.CallUtilKt;

public class KotlinCalls {
  static Path root;

  public static void main(String[] args) {
    root = Path.of(args[0]).toAbsolutePath();
    var settings = new CompilerConfiguration();
    settings.put(CommonConfigurationKeys.MODULE_NAME, "main");
    settings.put(CommonConfigurationKeys.MESSAGE_COLLECTOR_KEY, MessageCollector.Companion.getNONE());
    settings.put(JVMConfigurationKeys.JDK_HOME, new File(System.getProperty("java.home")));
    for (String jar : System.getProperty("java.class.path").split(File.pathSeparator)) {
      JvmContentRootsKt.addJvmClasspathRoot(settings, new File(jar));
    }
    for (String folder : Arrays.copyOfRange(args, 1, args.length)) {
      ContentRootsKt.addKotlinSourceRoot(settings, root.resolve(folder).toString());
      JvmContentRootsKt.addJavaSourceRoot(settings, root.resolve(folder).toFile());
    }
    var environment = KotlinCoreEnvironment.createForProduction(Disposer.newDisposable(), settings, EnvironmentConfigFiles.JVM_CONFIG_FILES);
    var project = environment.getProject();
    BindingContext context = TopDownAnalyzerFacadeForJVM.analyzeFilesWithJavaIntegration(
        project, environment.getSourceFiles(), new NoScopeRecordCliBindingTrace(project), settings,
        environment::createPackagePartProvider).getBindingContext();
    for (KtFile file : environment.getSourceFiles()) {
      for (KtCallElement call : PsiTreeUtil.findChildrenOfType(file, KtCallElement.class)) {
        KtExpression callee = call.getCalleeExpression();
        if (call.getParent().getParent() instanceof KtEnumEntry entry) print(entry.getNameIdentifier(), CallUtilKt.getResolvedCall(call, context));
        else if (callee != null && callee.getTextLength() > 0 && !(call instanceof KtAnnotationEntry)) print(callee, CallUtilKt.getResolvedCall(call, context));
      }
      for (KtBinaryExpression infix : PsiTreeUtil.findChildrenOfType(file, KtBinaryExpression.class)) {
        if (infix.getOperationToken().toString().equals("IDENTIFIER")) print(infix.getOperationReference(), CallUtilKt.getResolvedCall(infix, context));
      }
    }
    System.exit(0);
  }

  static void print(PsiElement callee, ResolvedCall<?> call) {
    String site = place(callee);
    if (call == null || !call.getStatus().isSuccess()) {
      System.out.println(site + "\t?");
    } else if (call instanceof VariableAsFunctionResolvedCall) {
      System.out.println(site + "\t?");
    } else if (call.getResultingDescriptor().getOriginal() instanceof ConstructorDescriptor constructor) {
      ClassDescriptor type = constructor.getConstructedClass();
      print(site, type, type);
      if (!constructor.isPrimary()) print(site, type, constructor);
    } else {
      CallableDescriptor target = call.getResultingDescriptor().getOriginal();
      if (target instanceof CallableMemberDescriptor member) target = DescriptorUtils.unwrapFakeOverride(member).getOriginal();
      print(site, target, target);
    }
  }

  static void print(String site, DeclarationDescriptor named, DeclarationDescriptor target) {
    boolean isAdded = target instanceof CallableMemberDescriptor member && member.getKind() != CallableMemberDescriptor.Kind.DECLARATION;
    PsiElement source = DescriptorToSourceUtils.getSourceFromDescriptor(target);
    boolean isOwn = source != null && source.getContainingFile().getVirtualFile().getPath().startsWith(root.toString());
    System.out.println(site + "\t" + (isAdded ? "?" : named.getName() + (isOwn ? "\t" + place(source) : "")));
  }

  static String place(PsiElement element) {
    var file = element.getContainingFile();
    int line = file.getViewProvider().getDocument().getLineNumber(element.getTextOffset()) + 1;
    return root.relativize(Path.of(file.getVirtualFile().getPath())) + ":" + line;
  }
}
