import java.io.File;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Scanner;

/**
 * Calls the user's method: {@code GridwayHarness FOLDER CLASS METHOD PARAMETER...}.
 *
 * <p>Input and output are as in harness.hpp. Each call loads the class again, so static fields are reset.
 */
public class GridwayHarness {
    public static void main(String[] words) throws Exception {
        PrintStream results = System.out;
        System.setOut(System.err);
        URL[] folder = {new File(words[0]).toURI().toURL()};
        String[] parameters = Arrays.copyOfRange(words, 3, words.length);
        Scanner input = new Scanner(System.in);
        int calls = Integer.parseInt(input.next());
        if (calls == 0) find(Class.forName(words[1], false, new URLClassLoader(folder)), words[2], parameters);
        for (int call = 0; call < calls; call++) {
            Method method = find(Class.forName(words[1], false, new URLClassLoader(folder)), words[2], parameters);
            Object[] arguments = new Object[parameters.length];
            for (int at = 0; at < arguments.length; at++) arguments[at] = take(input, method.getParameterTypes()[at]);
            try {
                Object result = method.invoke(ownerOf(method), arguments);
                results.println(result instanceof Number ? result : "not a number: " + result);
            } catch (InvocationTargetException error) {
                error.getCause().printStackTrace();
                System.exit(1);
            }
        }
        System.exit(0);
    }

    static Method find(Class<?> owner, String name, String[] parameters) {
        String cause = "class " + owner.getName() + " has no such method";
        for (Method method : owner.getDeclaredMethods()) {
            if (!method.getName().equals(name)) continue;
            boolean suits = method.getParameterCount() == parameters.length;
            for (Type type : method.getGenericParameterTypes()) suits &= isText(type);
            if (suits) {
                method.setAccessible(true);
                return method;
            }
            cause = "it must take the arguments (" + String.join(", ", parameters)
                + "), with a list as String[], List<String> or char[][]";
        }
        System.err.println(cause);
        System.exit(1);
        return null;
    }

    static boolean isText(Type type) {
        String list = "java.util.(Array)?List<java.lang.String>";
        return type.getTypeName().matches("java.lang.String(\\[])?|char\\[]\\[]|" + list);
    }

    static Object ownerOf(Method method) throws ReflectiveOperationException {
        if (Modifier.isStatic(method.getModifiers())) return null;
        Constructor<?> constructor = method.getDeclaringClass().getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    static Object take(Scanner input, Class<?> type) {
        if (type == String.class) return input.next();
        String[] list = new String[Integer.parseInt(input.next())];
        char[][] rows = new char[list.length][];
        for (int at = 0; at < list.length; at++) {
            list[at] = input.next();
            rows[at] = list[at].toCharArray();
        }
        if (type == char[][].class) return rows;
        return type == String[].class ? list : new ArrayList<>(Arrays.asList(list));
    }
}
