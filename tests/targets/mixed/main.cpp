// Runs the part for SSE2, and with any argument the one for AVX2 too.
bool sse2_part();
bool avx2_part();

int main(int count, char** /*arguments*/) {
  return sse2_part() && (count == 1 || avx2_part()) ? 0 : 1;
}
