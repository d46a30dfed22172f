// Every option of wastecc. Parsing, --help, the man page and docs/command-line.md come from here.

include "llvm/Option/OptParser.td"

// The value is a list, split at commas, and the option may be repeated.
def CommaList : OptionFlag;
// Each use adds a value; a later one does not replace an earlier one.
def Repeatable : OptionFlag;
def Numeric : OptionFlag;

multiclass Switch<string long, string short, string help> {
  def "" : Flag<["--"], long>, HelpText<help>;
  if !ne(short, "") then
    def : Flag<["-"], short>, Alias<!cast<Option>(NAME)>;
}

// The value follows an equals sign, or is the next word.
multiclass Valued<string long, string short, string value, string help> {
  def "" : Separate<["--"], long>, MetaVarName<value>, HelpText<help>;
  def : Joined<["--"], long # "=">, Alias<!cast<Option>(NAME)>;
  if !ne(short, "") then {
    def : Separate<["-"], short>, Alias<!cast<Option>(NAME)>;
    def : Joined<["-"], short # "=">, Alias<!cast<Option>(NAME)>;
  }
}

// The value may also touch the short name, as in -O2.
multiclass Glued<string long, string short, string value, string help> {
  defm "" : Valued<long, short, value, help>;
  def : Joined<["-"], short>, Alias<!cast<Option>(NAME)>;
}

multiclass List<string long, string short, string value, string help> {
  let Flags = [CommaList] in defm "" : Valued<long, short, value # ",...", help>;
}

multiclass GluedList<string long, string short, string value, string help> {
  let Flags = [CommaList] in defm "" : Glued<long, short, value # ",...", help>;
}

multiclass Choice<string long, string short, string choices, string help> {
  let Values = choices in defm "" : Valued<long, short, !subst(",", "|", choices), help>;
}

multiclass Boolean<string long, string short, string help>
    : Choice<long, short, "true,false", help>;

multiclass Synonym<string long, string short, Option same> {
  def : Flag<["--"], long>, Alias<same>;
  def : Flag<["-"], short>, Alias<same>;
}

// The manual lists the sections in the order of their names.
def G1_Phases : OptionGroup<"phases">, HelpText<"What to make">;
def G2_Files : OptionGroup<"files">, HelpText<"Files and paths">;
def G3_Language : OptionGroup<"language">, HelpText<"Language and host code">;
def G4_Device : OptionGroup<"device">, HelpText<"Device code">;
def G5_Linking : OptionGroup<"linking">, HelpText<"Linking">;
def G6_Driver : OptionGroup<"driver">, HelpText<"The driver">;
def G7_Ignored : OptionGroup<"ignored">, HelpText<"Accepted with no effect">;
def G8_Refused : OptionGroup<"refused">, HelpText<"Refused">;

let Group = G1_Phases in {
defm M : Switch<"generate-dependencies", "M", "Write a Make rule that lists the included files">;
defm MM : Switch<"generate-nonsystem-dependencies", "MM", "Like -M, without system headers">;
defm MD : Switch<"generate-dependencies-with-compile", "MD", "Compile, and write the rule too">;
defm MMD : Switch<"generate-nonsystem-dependencies-with-compile", "MMD",
                  "Like -MD, without system headers">;
defm MP : Switch<"generate-dependency-targets", "MP", "Add an empty rule for each header">;
defm MF : Valued<"dependency-output", "MF", "FILE", "Write the rule to FILE">;
defm MT : Valued<"dependency-target-name", "MT", "TARGET", "Name the rule's target">;
defm preprocess : Switch<"preprocess", "E", "Preprocess, as device code sees the source">;
defm cuda : Switch<"cuda", "cuda", "Write the plain C++ that each CUDA source becomes">;
defm ptx : Switch<"ptx", "ptx", "Write a module for wastecc's driver API; it holds no PTX">;
defm cubin : Switch<"cubin", "cubin", "Write the same module, named .cubin">;
defm fatbin : Switch<"fatbin", "fatbin", "Write the same module, named .fatbin">;
defm ltoir : Switch<"ltoir", "ltoir", "Write the same module, relocatable and named .ltoir">;
defm compile : Switch<"compile", "c", "Compile each source to an object">;
defm device_c : Switch<"device-c", "dc", "Short for -rdc=true -c">;
defm device_w : Switch<"device-w", "dw", "Short for -rdc=false -c">;
defm device_link : Switch<"device-link", "dlink", "Join relocatable device code into one object">;
defm lib : Switch<"lib", "lib", "Make a static library">;
defm link : Switch<"link", "link", "Make a program (the default)">;
defm shared : Switch<"shared", "shared", "Make a shared library">;
defm relocatable_link : Switch<"relocatable-link", "r", "Link into one relocatable object">;
defm run : Switch<"run", "run", "Make a program and run it, or run the program that is given">;
defm run_args : List<"run-args", "run-args", "ARGUMENT", "Arguments for the program of --run">;
defm clean : Switch<"clean-targets", "clean", "Delete the outputs instead of making them">;
}

let Group = G2_Files in {
defm output : Valued<"output-file", "o", "FILE", "Name the output">;
defm output_directory : Valued<"output-directory", "odir", "DIR",
                               "Put outputs that -o does not name in DIR">;
defm include_path : GluedList<"include-path", "I", "DIR", "Search DIR for headers">;
defm system_include : GluedList<"system-include", "isystem", "DIR",
                                "Search DIR for system headers">;
defm pre_include : List<"pre-include", "include", "FILE", "Include FILE ahead of each source">;
defm keep : Switch<"keep", "keep", "Keep the intermediate files of CUDA sources">;
defm : Synonym<"save-temps", "save-temps", keep>;
defm keep_dir : Valued<"keep-dir", "keep-dir", "DIR", "Put the files of --keep in DIR">;
defm objdir_as_tempdir : Switch<"objdir-as-tempdir", "objtemp",
                                "Put temporary files beside the output">;
defm host_compiler : Valued<"compiler-bindir", "ccbin", "PATH",
                            "The compiler that links and compiles C and C++, or its folder">;
defm archiver : Valued<"archiver-binary", "arbin", "PATH", "The archiver for -lib">;
}

let Group = G3_Language in {
defm language : Choice<"x", "x", "c,c++,cu", "Treat every source as this language">;
defm std : Choice<"std", "std", "c++03,c++11,c++14,c++17,c++20", "The C++ standard">;
defm define : GluedList<"define-macro", "D", "NAME[=VALUE]", "Define a macro">;
defm undefine : GluedList<"undefine-macro", "U", "NAME", "Undefine a macro">;
defm optimize : Glued<"optimize", "O", "LEVEL", "Optimize host code">, Flags<[Numeric]>;
defm debug : Switch<"debug", "g", "Make debug information for host code">;
defm profile : Switch<"profile", "pg", "Instrument host code for gprof">;
defm no_exceptions : Switch<"no-exceptions", "noeh", "Compile host code without exceptions">;
defm template_depth : Valued<"ftemplate-depth", "ftemplate-depth", "N",
                             "Limit the depth of template instantiation">, Flags<[Numeric]>;
defm template_backtrace : Valued<"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", "N",
                                 "Limit the notes on template instantiation">, Flags<[Numeric]>;
defm extended_lambda : Switch<"extended-lambda", "extended-lambda",
                              "Allow __device__ lambdas in host code">;
defm : Synonym<"expt-extended-lambda", "expt-extended-lambda", extended_lambda>;
defm relaxed_constexpr : Switch<"expt-relaxed-constexpr", "expt-relaxed-constexpr",
                                "Let either side call any constexpr function">;
defm : Synonym<"relaxed-constexpr", "relaxed-constexpr", relaxed_constexpr>;
defm default_stream : Choice<"default-stream", "default-stream", "legacy,null,per-thread",
                             "What stream 0 means">;
defm compiler_options : List<"compiler-options", "Xcompiler", "OPTION",
                             "Options in GCC's spelling, for compiling and linking">;
defm disable_warnings : Switch<"disable-warnings", "w", "Give no warnings">;
defm Wreorder : Switch<"Wreorder", "Wreorder", "Warn of member initializers that are out of order">;
defm Wno_deprecated : Switch<"Wno-deprecated-declarations", "Wno-deprecated-declarations",
                             "Do not warn of deprecated declarations">;
defm Werror : List<"Werror", "Werror", "KIND", "Make warnings into errors">,
              Values<"all-warnings,cross-execution-space-call,default-stream-launch," #
                     "deprecated-declarations,ext-lambda-captures-this,missing-launch-bounds," #
                     "reorder">;
}

let Group = G4_Device in {
defm device_emulation : Switch<"device-emulation", "deviceemu",
                               "Define __DEVICE_EMULATION__, and let kernels call host functions">;
defm arch : Valued<"gpu-architecture", "arch", "ARCH",
                   "sm_NN, compute_NN, native, all or all-major (default: sm_75)">;
defm gpu_code : List<"gpu-code", "code", "ARCH", "The real architectures that go with -arch">;
defm gencode : Valued<"generate-code", "gencode", "arch=ARCH,code=ARCH", "Add an architecture">,
               Flags<[Repeatable]>;
defm rdc : Boolean<"relocatable-device-code", "rdc", "Let device code use that of other files">;
defm device_debug : Switch<"device-debug", "G",
                           "Do not optimize device code, and run each thread on its own fiber">;
defm dopt : Choice<"dopt", "dopt", "on", "Optimize device code despite -G">;
defm ftz : Boolean<"ftz", "ftz", "Flush single-precision denormals to zero (default: false)">;
defm fmad : Boolean<"fmad", "fmad", "Fuse multiplications with additions (default: true)">;
defm fast_math : Switch<"use_fast_math", "use_fast_math",
                        "Use __powf, __fdividef and coarser math functions; implies -ftz=true">;
defm prec_div : Boolean<"prec-div", "prec-div", "Keep divisions exact despite -use_fast_math">;
defm : Synonym<"use-fast-math", "use-fast-math", fast_math>;
defm default_device : Switch<"device-as-default-execution-space", "default-device",
                             "In a module, what has no qualifier is for the device (as in NVRTC)">;
defm coverage : Switch<"coverage", "coverage",
                       "Count the lines of kernels and host code, for gcov (not in nvcc)">;
defm remarks : Switch<"remarks", "", "Say how each kernel will run, and why (not in nvcc)">;
defm compile_ahead : Switch<"compile-ahead", "",
                            "Leave no kernel of a large file to its first launch (not in nvcc)">;
defm device_cpu : Valued<"device-cpu", "", "NAME",
                         "Compile kernels for a CPU such as x86-64-v3, not this one (not in nvcc)">;
}

let Group = G5_Linking in {
defm library : GluedList<"library", "l", "NAME", "Link a library">;
defm library_path : GluedList<"library-path", "L", "DIR", "Search DIR for libraries">;
defm linker_options : List<"linker-options", "Xlinker", "OPTION", "Options for the linker">;
defm archive_options : List<"archive-options", "Xarchive", "OPTION", "Options for the archiver">;
defm cudart : Choice<"cudart", "cudart", "none,shared,static",
                     "Whether to link the runtime; shared and static lead to the same library">;
defm no_device_link : Switch<"no-device-link", "nodlink", "Link without joining device code">;
}

let Group = G6_Driver in {
defm help : Switch<"help", "h", "Print the options">;
defm version : Switch<"version", "V", "Print the version">;
defm verbose : Switch<"verbose", "v", "Print each step as it runs">;
defm dryrun : Switch<"dryrun", "dryrun", "Print the steps, and run none">;
defm list_arch : Switch<"list-gpu-arch", "arch-ls", "List the virtual architectures of -arch=all">;
defm list_code : Switch<"list-gpu-code", "code-ls", "List the real architectures of -arch=all">;
defm options_file : List<"options-file", "optf", "FILE", "Read more arguments from FILE">;
defm threads : Glued<"threads", "t", "N",
                     "Compile N sources or kernels at a time; 0 for one on each CPU">,
               Flags<[Numeric]>;
defm time_trace : Switch<"ftime-trace", "ftime-trace",
                         "Write where the time went to OUTPUT.json, as Clang does (not in nvcc)">;
defm time_trace_file : Valued<"fdevice-time-trace", "fdevice-time-trace", "NAME",
                              "The same, to NAME.json; - for the output's name">;
defm forward_to_compiler : Switch<"forward-unknown-to-host-compiler",
                                  "forward-unknown-to-host-compiler",
                                  "Treat unknown options as if given with -Xcompiler">;
defm forward_to_linker : Switch<"forward-unknown-to-host-linker", "forward-unknown-to-host-linker",
                                "Pass unknown options to the command that links">;
defm forward_to_both : Switch<"forward-unknown-opts", "forward-unknown-opts",
                              "Pass unknown options to the compiler and the linker">;
}

// In the last two sections, the help text is the reason.
defvar GpuTuning = "Tunes GPU code generation";
defvar GpuTool = "Steers a tool that wastecc does not run";
defvar Windows = "Concerns Windows only";
defvar WholeProgram = "The device link always optimizes the whole program";
defvar Exact = "The exact result is always given";
defvar Wording = "Steers the wording or numbering of nvcc's diagnostics";
defvar NoSuchWarning = "wastecc does not give this warning";
defvar AlwaysCallable = "Device code may always use these";
defvar Visibility = "Kernels have the linkage that C++ gives them";

let Group = G7_Ignored in {
defm lineinfo : Switch<"generate-line-info", "lineinfo", "Device code always carries its lines">;
defm machine : Choice<"machine", "m", "64", "Code is always 64-bit">;
defm m64 : Switch<"m64", "m64", "Code is always 64-bit">;
defm no_align_double : Switch<"no-align-double", "", "Concerns 32-bit code only">;
defm sanitize : Choice<"sanitize", "sanitize", "memcheck", "Memory checks are always compiled in">;
defm stack_protector : Boolean<"device-stack-protector", "device-stack-protector",
                               "Memory checks are always compiled in">;
defm prec_sqrt : Boolean<"prec-sqrt", "prec-sqrt", Exact>;
defm dlto : Switch<"dlink-time-opt", "dlto", WholeProgram>;
defm lto : Switch<"lto", "lto", WholeProgram>;
defm gen_opt_lto : Switch<"gen-opt-lto", "gen-opt-lto", WholeProgram>;
defm ewp : Switch<"extensible-whole-program", "ewp", WholeProgram>;
defm maxrregcount : Valued<"maxrregcount", "maxrregcount", "N", GpuTuning>;
defm fast_compile : Choice<"Ofast-compile", "Ofc", "0,min,mid,max", GpuTuning>;
defm optimization_info : List<"optimization-info", "opt-info", "KIND", "See --remarks">;
defm resource_usage : Switch<"resource-usage", "res-usage", "See --remarks">;
defm entries : List<"entries", "e", "KERNEL", "Every kernel is compiled">;
defm syntax_only : Switch<"fdevice-syntax-only", "fdevice-syntax-only", "Every kernel is compiled">;
defm vectorization : Switch<"extra-device-vectorization", "extra-device-vectorization", GpuTuning>;
defm restrict : Switch<"restrict", "restrict", GpuTuning>;
defm jump_table_density : Valued<"jump-table-density", "jtd", "N", GpuTuning>;
defm split_compile : Valued<"split-compile", "split-compile", "N", GpuTuning>;
defm split_extended : Valued<"split-compile-extended", "split-compile-extended", "N", GpuTuning>;
defm keep_functions : Switch<"keep-device-functions", "keep-device-functions", GpuTuning>;
defm source_in_ptx : Switch<"source-in-ptx", "src-in-ptx", GpuTuning>;
defm relocatable_ptx : Switch<"relocatable-ptx", "reloc-ptx", GpuTuning>;
defm random_seed : Valued<"frandom-seed", "frandom-seed", "SEED", "No name is chosen at random">;
defm no_compress : Switch<"no-compress", "no-compress", GpuTool>;
defm compress_mode : Valued<"compress-mode", "compress-mode", "MODE", GpuTool>;
defm ptxas_options : List<"ptxas-options", "Xptxas", "OPTION", GpuTool>;
defm nvlink_options : List<"nvlink-options", "Xnvlink", "OPTION", GpuTool>;
defm fatbin_options : List<"fatbin-options", "Xfatbin", "OPTION", GpuTool>;
defm cudafe_options : List<"cudafe-options", "Xcudafe", "OPTION", GpuTool>;
defm cicc_options : List<"cicc-options", "Xcicc", "OPTION", GpuTool>;
defm opencc_options : List<"opencc-options", "Xopencc", "OPTION", GpuTool>;
defm ptxas_option : List<"ptxas-option", "po", "OPTION", GpuTool>;
defm nvvm : Switch<"nvvm", "nvvm", GpuTool>;
defm open64 : Switch<"open64", "open64", GpuTool>;
defm libdevice : Valued<"libdevice-directory", "ldir", "DIR", GpuTool>;
defm jobserver : Switch<"jobserver", "jobserver", GpuTool>;
defm cudadevrt : Choice<"cudadevrt", "cudadevrt", "none,static", "That library is empty">;
defm target_directory : Valued<"target-directory", "target-dir", "NAME", "The host compiler chooses the target">;
defm no_profile : Switch<"dont-use-profile", "noprof", "No nvcc.profile is read">;
defm any_compiler : Switch<"allow-unsupported-compiler", "allow-unsupported-compiler",
                           "The host compiler's version is never checked">;
defm host_compilation : Valued<"host-compilation", "host-compilation", "LANGUAGE",
                               "Host code in a CUDA source is always C++">;
defm no_initializer_list : Switch<"no-host-device-initializer-list", "nohdinitlist",
                                  AlwaysCallable>;
defm no_move_forward : Switch<"no-host-device-move-forward", "nohdmoveforward", AlwaysCallable>;
defm static_stub : Boolean<"static-global-template-stub", "static-global-template-stub",
                           Visibility>;
defm hidden_entities : Boolean<"device-entity-has-hidden-visibility",
                               "device-entity-has-hidden-visibility", Visibility>;
defm Wno_old_targets : Switch<"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets",
                              NoSuchWarning>;
defm Wdefault_stream : Switch<"Wdefault-stream-launch", "Wdefault-stream-launch", NoSuchWarning>;
defm Wlaunch_bounds : Switch<"Wmissing-launch-bounds", "Wmissing-launch-bounds", NoSuchWarning>;
defm Wcaptures_this : Switch<"Wext-lambda-captures-this", "Wext-lambda-captures-this",
                             NoSuchWarning>;
defm error_number : Switch<"display-error-number", "err-no", Wording>;
defm no_error_number : Switch<"no-display-error-number", "no-err-no", Wording>;
defm diag_error : List<"diag-error", "diag-error", "N", Wording>;
defm diag_suppress : List<"diag-suppress", "diag-suppress", "N", Wording>;
defm diag_warn : List<"diag-warn", "diag-warn", "N", Wording>;
defm brief_diagnostics : Boolean<"brief-diagnostics", "brief-diag", Wording>;
defm use_local_env : Switch<"use-local-env", "use-local-env", Windows>;
defm force_cl_env : Switch<"force-cl-env-setup", "force-cl-env-setup", Windows>;
defm input_prefix : Valued<"input-drive-prefix", "idp", "PREFIX", Windows>;
defm dependency_prefix : Valued<"dependency-drive-prefix", "ddp", "PREFIX", Windows>;
defm drive_prefix : Valued<"drive-prefix", "dp", "PREFIX", Windows>;
}

defvar NoGpuCode = "wastecc makes CPU code, not GPU code";
defvar NoLinkerScript = "wastecc makes no linker script for GPU code";

let Group = G8_Refused in {
defm optix_ir : Switch<"optix-ir", "optix-ir", NoGpuCode>;
defm tools_patch : Switch<"compile-as-tools-patch", "astoolspatch", NoGpuCode>;
defm linker_script : Valued<"host-linker-script", "hls", "MODE", NoLinkerScript>;
defm augment_script : Switch<"augment-host-linker-script", "aug-hls", NoLinkerScript>;
defm m32 : Switch<"m32", "m32", "wastecc makes 64-bit code only">;
defm qpp_config : Valued<"qpp-config", "qpp-config", "CONFIG", "wastecc does not target QNX">;
defm time : Valued<"time", "time", "FILE", "See -ftime-trace">;
}
