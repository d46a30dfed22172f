// Puts what OperationBitcode.cpp compiles to into the program.
asm(".pushsection .rodata\n"
    ".globl WasteOperationBitcode, WasteOperationBitcodeEnd\n"
    ".hidden WasteOperationBitcode, WasteOperationBitcodeEnd\n"
    ".balign 4\n"
    "WasteOperationBitcode:\n"
    ".incbin \"" WASTE_OPERATION_BITCODE "\"\n"
    "WasteOperationBitcodeEnd:\n"
    ".popsection");
