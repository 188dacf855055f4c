#include <kineo/c.h>

extern const void* bytes;
extern size_t size;
extern double dt;
int report(const char* message);
void upload(const KineoMatrix* matrices, uint32_t count);
