/* Starts the Python that lies beside this program, and passes on the arguments and the streams. */

#include <shlwapi.h>
#include <stdio.h>
#include <windows.h>

#define LONGEST 32768 /* characters in a path or a command line */
#ifdef WINDOWED
#define PYTHON L"pythonw.exe"
#else
#define PYTHON L"python.exe"
#endif

/* Python gets Ctrl-C too, and must have time to save. */
static BOOL WINAPI keep_waiting(DWORD event) { return TRUE; }

int wmain(void) {
    static wchar_t folder[LONGEST], command[3 * LONGEST];
    GetModuleFileNameW(NULL, folder, LONGEST);
    *wcsrchr(folder, L'\\') = 0;
    swprintf(command, 3 * LONGEST, L"\"%ls\\python\\" PYTHON L"\" -I -m drillyard %ls", folder,
             PathGetArgsW(GetCommandLineW()));

    STARTUPINFOW start = {
        .cb = sizeof start,
        .dwFlags = STARTF_USESTDHANDLES,
        .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
        .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
        .hStdError = GetStdHandle(STD_ERROR_HANDLE),
    };
    PROCESS_INFORMATION python;
    SetConsoleCtrlHandler(keep_waiting, TRUE);
    if (!CreateProcessW(NULL, command, NULL, NULL, TRUE, 0, NULL, NULL, &start, &python)) {
        const char *advice = "Drillyard cannot find its files. Extract the whole zip first, "
                             "and start Drillyard from the extracted folder.";
#ifdef WINDOWED
        MessageBoxA(NULL, advice, "Drillyard", MB_ICONERROR);
#else
        fprintf(stderr, "%s\n", advice);
#endif
        return 1;
    }
    DWORD status = 1;
    WaitForSingleObject(python.hProcess, INFINITE);
    GetExitCodeProcess(python.hProcess, &status);
    return status;
}
