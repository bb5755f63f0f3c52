#include "app/commands/command_line.h"

int main(int argc, char** argv) { return depthscope::run_command_line(argc, argv); }
